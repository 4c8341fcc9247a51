@tool
extends RefCounted
# Puts one report of a running brain into words: marks for the graph, and rows for the Why table.

# An answer that is older than this is shown with its age, since the machine has not asked again.
const FRESH_SECONDS := 1.0

# The paths of all running states and tasks, and of those that have just ended at once.
var running := {}
var marks := {}
# Each is a name, a text, a path and a tone. They are in the order of the brain.
var rows := []

var _report: Dictionary
var _rows_by_path := {}


func _init(chart: Dictionary, report: Dictionary, pause_points: Array) -> void:
	_report = report
	for path: String in report.get("active", []) + report.get("flashes", []):
		while path:
			running[path] = true
			path = path.get_base_dir()
	for state: Dictionary in chart.get("states", []):
		marks[state.path] = {"has_breakpoint": state.path in pause_points}
		_note_task(state, report.get("tasks", {}).get(state.path, {}))
	_note_scores()
	for planner: String in report.get("plans", {}):
		_note_plan(planner, report.plans[planner])
	for edge: Dictionary in chart.get("edges", []):
		_note_transition(edge, report.get("transitions", {}).get(edge.id, {}))
	for path: String in [""] + marks.keys():
		rows.append_array(_rows_by_path.get(path, []))


func _note_task(state: Dictionary, facts: Dictionary) -> void:
	var path: String = state.path
	if "entered_at" in facts and path in running:
		var held := ", cannot be interrupted" if facts.is_held else ""
		var note := "running for %.1f s%s" % [_report.clock - facts.entered_at, held]
		_note(path, facts.get("remark", note), "good", facts.is_held or "remark" in facts)
	elif "shut" in facts:
		var age := _age(facts.asked_at)
		var is_turned: bool = (
			["result", "success"] in state.lines or ["result", "inverted"] in state.lines
		)
		var turned := ", which its result turns into a success" if is_turned else ""
		_note(path, facts.shut + turned + age, "plain" if age else "bad", true)
	elif "result" in facts:
		var remark: String = ", " + facts.remark if "remark" in facts else ""
		var age: float = _report.clock - facts.ended_at
		var note := "%s %.1f s ago%s" % [facts.result, age, remark]
		_note(path, note, "wait" if facts.result == "failed" else "plain", facts.result == "failed")


func _note(path: String, text: String, tone: String, is_listed: bool) -> void:
	marks[path].merge({"note": text, "tone": tone, "hint": text}, true)
	if is_listed:
		_list(path, [path.get_file(), text, path, tone])


# A full bar is 1, or the highest score among the siblings if that is more.
func _note_scores() -> void:
	var scores := {}
	var highest := {}
	for path: String in _report.get("tasks", {}):
		var facts: Dictionary = _report.tasks[path]
		if "score" in facts and path in marks and "shut" not in facts:
			scores[path] = facts.score
			if is_finite(facts.score):
				highest[path.get_base_dir()] = maxf(
					highest.get(path.get_base_dir(), 1.0), facts.score
				)
	for path: String in scores:
		var text := "score %.2f%s" % [scores[path], _age(_report.tasks[path].scored_at)]
		var mark: Dictionary = marks[path]
		mark.bar = clampf(scores[path] / highest.get(path.get_base_dir(), 1.0), 0.0, 1.0)
		mark.hint = ("%s\n%s" % [text, mark.get("hint", "")]).strip_edges()
		mark.note = text
		_list(path, [path.get_file(), text, path, "good" if path in running else "plain"])


func _note_plan(planner: String, steps: Array) -> void:
	var turns := {}
	for index: int in steps.size():
		turns.get_or_add(steps[index], []).append(str(index + 1))
	for path: String in turns:
		if path in marks:
			marks[path].badge = (
				", ".join(turns[path].slice(0, 3)) + ("…" if turns[path].size() > 3 else "")
			)
	if steps:
		var names := steps.map(func(path: String) -> String: return path.get_file())
		_list(planner, [planner.get_file(), "plan: " + " → ".join(names), planner, "good"])


func _note_transition(edge: Dictionary, facts: Dictionary) -> void:
	if facts.is_empty():
		if edge.kind == "event" and (edge.from in running or (running and edge.from.is_empty())):
			var title := ("%s → %s" % [edge.from.get_file(), edge.to.get_file()]).strip_edges()
			_list(edge.from, [title, "waits for the event " + edge.text, edge.id, "plain"])
		return
	var is_waiting := "time_left" in facts
	var text: String = (
		"in %.1f s" % facts.time_left if is_waiting else facts.shut + _age(facts.asked_at)
	)
	var target: String = "→ " + edge.to.get_file()
	var tone := "wait" if is_waiting else "bad"
	_list(
		edge.from, [("%s %s" % [edge.from.get_file(), target]).strip_edges(), text, edge.id, tone]
	)
	var mark: Dictionary = marks.get(edge.from, {})
	var note := "%s: %s" % [target, text]
	mark.hint = ("%s\n%s" % [mark.get("hint", ""), note]).strip_edges()
	if "note" not in mark or (is_waiting and mark.tone == "bad"):
		mark.merge({"note": note, "tone": tone}, true)


func _list(path: String, row: Array) -> void:
	_rows_by_path.get_or_add(path, []).append(row)


func _age(time: float) -> String:
	var seconds: float = _report.clock - time
	return " (%.0f s ago)" % seconds if seconds > FRESH_SECONDS else ""
