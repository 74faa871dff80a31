from tilescope.cli.main import main

main()
