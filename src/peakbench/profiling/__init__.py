"""`peakbench profile`: measuring what each server and each of its tools costs."""
