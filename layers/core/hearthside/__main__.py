from hearthside.cli import main

main(prog_name="hearthside")
