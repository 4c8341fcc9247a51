extends "res://lib/crowd_benchmark.gd"


func run():
	await compare(true, true)
	await compare(true, false)
