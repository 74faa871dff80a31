from webapp.cli.main import main

main()
