extends "res://lib/test_case.gd"
## A knockback can throw a body into a place that the grid finds too small for it.

const NOOK := [
	"#############",
	"#...........#",
	"#...........#",
	"#####..######",
	"#####..######",
	"#####..######",
	"#...........#",
	"#...........#",
	"#...........#",
	"#...........#",
	"#...........#",
	"#############",
]


func test_a_mover_walks_out_of_a_nook_that_is_too_small_for_it():
	var grid := WitsGridPathfinder.new()
	grid.cell_size = Vector2(10, 10)
	grid.set_cells(
		NOOK.map(func(row): return Array(row.split()).map(func(it): return -int(it == "#")))
	)
	for start in [Vector2(53, 22), Vector2(56, 18), Vector2(55, 30)]:
		var body = add(Node2D.new())
		body.position = start
		var mover = add(WitsMover2D.new(), body)
		mover.radius = 20
		mover.pathfinder = grid
		mover.move_to(Vector2(80, 80))
		await until(mover.has_arrived, 3, "the arrival from %s" % start)
		check_near(body.position, Vector2(80, 80), 5)
		body.free()
