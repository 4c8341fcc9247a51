extends "res://lib/crowd_benchmark.gd"


func run():
	await compare(false, true)
	await compare(false, false)
