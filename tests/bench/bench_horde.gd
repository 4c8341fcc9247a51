extends "res://lib/horde_benchmark.gd"
## The horde on plain nodes: its frames, and what one enemy costs to spawn and to keep.

const COUNT := 2000


func run():
	var theirs := await measure(EngineEnemy, COUNT)
	var ours := await measure(WitsEnemy, COUNT)
	compare(theirs, ours)
	report("Horde of %d plain nodes, a frame" % COUNT, theirs.frame, ours.frame, "ms", 12.0)
	report("The same, the worst frame", theirs.worst, ours.worst, "ms")
	var distant := await measure(WitsEnemy, COUNT, false, add_lod)
	compare(theirs, distant, UNLIKE_WHEN_DISTANT)
	report("The same with a WitsLod3D of 15 m on one target", theirs.frame, distant.frame, "ms")
	report("Horde, spawning one enemy", theirs.spawn, ours.spawn, "us")
	if OS.get_name() == "Linux":
		report("Horde, the memory of one enemy", _weigh(EngineEnemy), _weigh(WitsEnemy), "kB")


## It takes a new process, since this one would use its freed memory again.
func _weigh(enemy: GDScript) -> float:
	var output := []
	var arguments := ["--script=res://bench/horde/weigh.gd", "--enemy=" + enemy.resource_path]
	OS.execute(
		OS.get_executable_path(), ["--headless", "--fixed-fps", "60", "--"] + arguments, output
	)
	return float(output[0].strip_edges().split("\n")[-1])
