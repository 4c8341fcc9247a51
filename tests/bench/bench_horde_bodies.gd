extends "res://lib/horde_benchmark.gd"
## The horde on character bodies, which collide with the walls, the targets and each other.

const COUNT := 1000


func run():
	var theirs := await measure(EngineEnemy, COUNT, true)
	var ours := await measure(WitsEnemy, COUNT, true)
	var gliding := await measure(WitsEnemy, COUNT, true, _spare_slides)
	for horde in [ours, gliding]:
		compare(theirs, horde)
	report("Horde of %d character bodies, a frame" % COUNT, theirs.frame, ours.frame, "ms", 4.0)
	report("The same with always_slide off", theirs.frame, gliding.frame, "ms", 4.0)
	report("The same, the worst frame", theirs.worst, gliding.worst, "ms")
	var both := func(field):
		_spare_slides(field)
		add_lod(field)
	var distant := await measure(WitsEnemy, COUNT, true, both)
	compare(theirs, distant, UNLIKE_WHEN_DISTANT)
	report("The same with a WitsLod3D of 15 m on one target", theirs.frame, distant.frame, "ms")


func _spare_slides(field: Field):
	for enemy in field.enemies:
		enemy.mover.always_slide = false
