"""Running a workflow on its real servers, and predicting what that will take."""
