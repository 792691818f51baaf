from pyanalysis.cli import main

main()
