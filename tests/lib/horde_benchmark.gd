extends "benchmark.gd"
## Enemies that patrol, see, chase and keep apart: Wits against a GDScript machine, Area3D sight and
## NavigationAgent3D with avoidance. Times are of the whole frame, without drawing.

const Audit := preload("res://bench/horde/audit.gd")
const Field := preload("res://bench/horde/field.gd")
const EngineEnemy := preload("res://bench/horde/engine_enemy.gd")
const WitsEnemy := preload("res://bench/horde/wits_enemy.gd")
const WARM_UP_TICKS := 90
const STRETCHES := 5
const STRETCH_TICKS := 30
## How far the two sides' means may be apart, as a share of the larger.
const ALIKE := {"chasing": 0.2, "chases": 0.2, "speed": 0.2, "closing": 0.25}
## The most of either horde that may be so.
const RARE := {"mistaken": 0.03, "overlapping": 0.02, "in a wall": 0.02}
## A distant enemy notices a moment later, and moves in only some of the ticks that are sampled.
const UNLIKE_WHEN_DISTANT := ["mistaken", "closing"]


## Returns the median and the worst frame in milliseconds, the microseconds that it took to spawn
## one enemy, and what the horde did. [param adjust] gets the field with its enemies.
func measure(enemy: GDScript, count: int, has_bodies := false, adjust := Callable()) -> Dictionary:
	var field := Field.new(count, has_bodies)
	add_child(field)
	enemy.prepare(field)
	await _wait_for_maps()
	var start := Time.get_ticks_usec()
	field.populate(count, enemy)
	var spawn := float(Time.get_ticks_usec() - start) / count
	if adjust:
		adjust.call(field)
	await time_frames(WARM_UP_TICKS)
	var audit := Audit.new(field)
	var times := []
	for i in STRETCHES:
		await get_tree().process_frame
		for tick in STRETCH_TICKS:
			start = Time.get_ticks_usec()
			await get_tree().process_frame
			times.append((Time.get_ticks_usec() - start) / 1000.0)
		audit.mark()
		await get_tree().process_frame
		audit.sample()
	var result := {frame = median(times), worst = times.max(), spawn = spawn}
	result.merge(audit.get_means())
	field.free()
	return result


## Fails unless both hordes did the same work, [param but] for these measures.
func compare(baseline: Dictionary, wits: Dictionary, but := []):
	for key in ALIKE.keys() + RARE.keys():
		var larger := maxf(baseline[key], wits[key])
		var gap := absf(baseline[key] - wits[key])
		if key not in but and (larger > RARE[key] if key in RARE else gap >= ALIKE[key] * larger):
			push_error(
				(
					"The hordes differ in '%s': %.3f, and %.3f on Wits."
					% [key, baseline[key], wits[key]]
				)
			)


## Most of the horde is then distant.
func add_lod(field: Field):
	var lod := WitsLod3D.new()
	lod.distance = 15.0
	field.targets[0].add_child(lod)


## The navigation server builds its map on a thread, in real time.
func _wait_for_maps():
	for i in 20:
		OS.delay_msec(10)
		await get_tree().process_frame
