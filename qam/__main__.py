from qam.cli.app import app

app(prog_name="qam")
