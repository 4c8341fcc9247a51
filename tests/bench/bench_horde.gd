extends "res://lib/benchmark.gd"
## Enemies that patrol, see, chase and keep apart: Wits against a GDScript machine, Area3D sight and
## NavigationAgent3D with avoidance. Times are of the whole frame, without drawing.

const Audit := preload("horde/audit.gd")
const Field := preload("horde/field.gd")
const SIDES := [preload("horde/engine_enemy.gd"), preload("horde/wits_enemy.gd")]
const COUNT := 2000
const ROUNDS := 2
const FRAME := 1000.0 / 60.0
const WARM_UP_TICKS := 90
const STRETCH_TICKS := 30
## How far the two sides' means may be apart, as a share of the larger.
const ALIKE := {"chasing": 0.2, "chases": 0.2, "speed": 0.2, "closing": 0.25}
## The most of either horde that may be so.
const RARE := {"mistaken": 0.03, "overlapping": 0.02, "in a wall": 0.02}


func run():
	var times := [INF, INF]
	var work := [{}, {}]
	for i in ROUNDS:
		for side in 2:
			times[side] = minf(times[side], await _measure(SIDES[side], COUNT, 5, work[side]))
	_compare(work[0], work[1])
	report("Horde of %d, a frame" % COUNT, times[0], times[1], "ms", 4.0)
	var held := []
	for side in 2:
		held.append(await _find_capacity(SIDES[side], times[side]))
	var ratio := "%.1f" % (float(held[1]) / held[0])
	rows.append(["Horde held at 60 frames a second", str(held[0]), str(held[1]), ratio, ""])


## The median frame time of some stretches of play. [param work] gets what the horde did.
func _measure(side: GDScript, count: int, stretches: int, work = null) -> float:
	var field := Field.new(count)
	add_child(field)
	side.prepare(field)
	await _wait_for_maps()
	field.populate(count, side.new)
	await time_frames(WARM_UP_TICKS)
	var audit := Audit.new(field)
	var times := []
	for i in stretches:
		times.append(await time_frames(STRETCH_TICKS))
		if work != null:
			audit.mark()
			await get_tree().process_frame
			audit.sample()
	if work != null:
		work.merge(audit.get_means(), true)
	field.free()
	return median(times)


## The navigation server builds its map on a thread, in real time.
func _wait_for_maps():
	for i in 20:
		OS.delay_msec(10)
		await get_tree().process_frame


## Measures at the count that the last time predicts, twice, and scales what little is left.
func _find_capacity(side: GDScript, time: float) -> int:
	var count := COUNT
	for i in 2:
		count = maxi(roundi(count * FRAME / time), 100)
		time = await _measure(side, count, 3)
		print("  %s: %d take %.1f ms" % [side.resource_path.get_file(), count, time])
	return snappedi(count * FRAME / time, 50)


func _compare(baseline: Dictionary, wits: Dictionary):
	for key in ALIKE.keys() + RARE.keys():
		print("  %-12s baseline %.3f, Wits %.3f" % [key, baseline[key], wits[key]])
		var larger := maxf(baseline[key], wits[key])
		var gap := absf(baseline[key] - wits[key])
		if larger > RARE[key] if key in RARE else gap >= ALIKE[key] * larger:
			push_error("The two hordes do not do the same work: see '%s' above." % key)
