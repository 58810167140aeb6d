format: 1
api: messages
command: [my-agent, --model, "{model}", "{task}"]
