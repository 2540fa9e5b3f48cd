from lectern.main import cli

cli(prog_name="lectern")
