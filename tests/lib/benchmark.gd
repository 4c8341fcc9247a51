extends Node
## The base of every benchmark. Override [method run] and call [method report] for each case.

var rows: Array[PackedStringArray] = []


## Measures. It may await.
func run():
	pass


## Adds a row. Less is better in both figures, and [param target] is the ratio to reach, if any.
func report(case: String, baseline: float, wits: float, unit: String, target := 0.0):
	var ratio := baseline / wits
	var verdict := ""
	if target > 0.0:
		verdict = "%s %s" % [String.num(target), "met" if ratio >= target else "MISSED"]
	var figures := ["%.2f %s" % [baseline, unit], "%.2f %s" % [wits, unit], "%.2f" % ratio]
	rows.append(PackedStringArray([case] + figures + [verdict]))


## The mean wall time, in milliseconds, of the next [param count] frames of one physics tick each.
func time_frames(count: int) -> float:
	await get_tree().process_frame
	var start := Time.get_ticks_usec()
	for i in count:
		await get_tree().process_frame
	return (Time.get_ticks_usec() - start) / 1000.0 / count


static func median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]
