from heatledger.cli import main

main()
