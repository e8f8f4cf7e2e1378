from benchstitch.cli import main

main()
