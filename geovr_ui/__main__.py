from geovr_ui.cli import main

main()
