"""All that the harness itself says to the model."""

INSTRUCTIONS = (
    "Do the user's task with the tools. The workspace is {workspace}. You may ask for several calls at once. "
    "End with a short message that says whether the task is done."
)
ERROR = "Error: "
RUNNING = "Still running. Its result will replace this line. If you have nothing to start, reply 'Waiting'."
INTERRUPTED = f"{ERROR}this call was interrupted, and may have taken effect. Check before you repeat it."
TRIMMED = "\n[The rest of this old result was trimmed.]"
UNPROVEN = "The task is not done. An outside check failed for: "

FIND_TOOLS = "find_tools"
FIND_TOOLS_HELP = "Searches the tools by name or keywords. Those that it finds can be called from then on."
DELEGATE = "delegate"
DELEGATE_HELP = (
    "Gives a task to a sub-agent, which has your tools and sees only that task. Returns its report."
)
