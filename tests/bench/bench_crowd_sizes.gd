extends "res://lib/benchmark.gd"
## What one large mover costs thousands of small ones. The baseline is the same crowd without it.

const COUNT := 3000


func run():
	var times := [INF, INF]
	for turn in 6:
		var crowd := Node3D.new()
		add_child(crowd)
		for index in COUNT:
			var place := Vector3(index % 60, 0, floori(index / 60.0)) * 1.2
			_add_mover(crowd, place, 0.4)
		if turn % 2:
			_add_mover(crowd, Vector3(30, 0, -10), 8.0)
		await time_frames(20)
		times[turn % 2] = minf(times[turn % 2], await time_frames(40))
		crowd.free()
	report("3,000 small movers, and then a large one too", times[0], times[1], "ms", 0.9)


func _add_mover(crowd: Node, place: Vector3, radius: float):
	var body := Node3D.new()
	var mover := WitsMover3D.new()
	body.position = place
	mover.radius = radius
	body.add_child(mover)
	crowd.add_child(body)
	mover.move_to(place + Vector3.RIGHT * 100)
