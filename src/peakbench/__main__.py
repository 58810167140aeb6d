from peakbench.cli.launch import main

main()
