@tool
extends RefCounted
# Turns reports into moments. A moment is a report with its `change` and a `text` for that. One from
# before the watch has only those and `active`.

const MOST_MOMENTS := 200
const MOST_NAMES := 4


# Both lists have the latest first.
static func extended(
	moments: Array[Dictionary], report: Dictionary, chart: Dictionary, is_first: bool
) -> Array[Dictionary]:
	if report.changes.is_empty() and report.entered.is_empty():
		return moments
	var states := {}
	for state: Dictionary in chart.get("states", []):
		states[state.path] = state
	var news: Array[Dictionary] = []
	for change: Dictionary in report.changes:
		var moment := {"active": [change.to]} if is_first else report.duplicate()
		moment.change = change
		moment.text = _describe(change, moment.get("tasks", {}), states)
		# It passed within one tick, so the values and gates are those of that tick's end.
		if change != report.changes[-1]:
			moment.active = [change.to]
		news.push_front(moment)
	var runs := _moment_of_runs(report, states)
	if runs and news.is_empty() and moments and moments[0].get("runs") == runs.runs:
		runs.count += moments[0].count
		runs.text += " (%d times)" % runs.count
		moments = moments.slice(1)
	if runs:
		# A task that runs inside what was entered came after that.
		var is_last: bool = news.is_empty() or runs.runs[-1].begins_with(news[0].change.to + "/")
		news.insert(0 if is_last else news.size(), runs)
	news.append_array(moments)
	return news.slice(0, MOST_MOMENTS)


# The machine's own history leaves out tasks that end at once or start again.
static func _moment_of_runs(report: Dictionary, states: Dictionary) -> Dictionary:
	var told: Array = report.changes.map(func(change: Dictionary) -> String: return change.to)
	var runs: Array = report.entered.filter(
		func(path: String) -> bool:
			return (
				path in report.tasks and path not in told and not _is_parent(path, report.entered)
			)
	)
	# Those of other parallel regions belong to the change.
	if told:
		runs = runs.filter(func(path: String) -> bool: return path not in report.active)
	if runs.is_empty() or states.is_empty():
		return {}
	var texts := PackedStringArray()
	for path: String in runs.slice(-MOST_NAMES):
		var is_running: bool = path in report.active
		var end: String = "started" if is_running else report.tasks[path].get("result", "ran")
		texts.append("%s %s" % [path.get_file(), end + ("" if is_running else " at once")])
	var change := {"time": report.clock, "cause": "task", "transition": ""}
	return report.merged(
		{"change": change, "text": ", ".join(texts), "runs": runs, "count": 1}, true
	)


static func _is_parent(path: String, paths: Array) -> bool:
	return paths.any(func(other: String) -> bool: return other.get_base_dir() == path)


static func _describe(change: Dictionary, tasks: Dictionary, states: Dictionary) -> String:
	var route := ("%s → %s" % [change.from.get_file(), change.to.get_file()]).strip_edges()
	var cause := "%s %s" % ["if" if change.cause == "condition" else change.cause, change.detail]
	if change.cause == "task":
		cause = _cause_of_task(change, tasks.get(change.from, {}), states)
	return ("%s: %s" % [route, cause]).strip_edges().trim_suffix(":")


static func _cause_of_task(change: Dictionary, left: Dictionary, states: Dictionary) -> String:
	var result: String = left.get("result", "") if left.get("ended_at") == change.time else ""
	if result != "succeeded" and left.get("asked_at") == change.time:
		return left.shut
	if result in ["succeeded", "failed"]:
		return "%s %s" % [change.from.get_file(), result]
	var path: String = change.to
	while path in states and not change.from.begins_with(path + "/"):
		for line: Array in states[path].lines:
			if line[0] == "if":
				return "if " + line[1]
		path = path.get_base_dir()
	return "%s was interrupted" % change.from.get_file() if result else ""
