extends Node
# The game's end of the debugger tab. The library adds it only to a game that an editor is
# debugging, and it does nothing until that editor asks.
#
# Asked: list; watch [id, or 0 for none]; poll.
# Sent: hello; agents [ids, paths]; chart [id, chart]; report [id, report]; gone [id].

const WitsChart := preload("../graph/chart.gd")
const WitsSenseReport := preload("senses.gd")
const WitsWords := preload("words.gd")

const CHANNEL := &"wits"
const REPORT_MSEC := 100
const SURVEY_MSEC := 1000
const MOST_VALUES := 200

var _listed := PackedInt64Array([0])
var _watched := 0
var _chart := {}
var _senses: WitsSenseReport
var _last_change := 0
var _next_report := 0
var _next_survey := 0


func _ready() -> void:
	set_process(false)
	EngineDebugger.register_message_capture(CHANNEL, _on_message)
	_send("hello", [])


func _exit_tree() -> void:
	EngineDebugger.unregister_message_capture(CHANNEL)


func _process(_delta: float) -> void:
	_report(false)


func _on_message(message: String, data: Array) -> bool:
	match message:
		"list":
			_list()
		"watch":
			_watched = data[0]
			_chart = {}
			_senses = WitsSenseReport.new()
			_last_change = 0
			set_process(_watched != 0)
			_report(true)
		"poll":
			_report(true)
		_:
			return false
	return true


func _list() -> void:
	var ids := PackedInt64Array()
	for machine: Node in get_tree().root.find_children("*", "CustomStateMachine", true, false):
		if WitsChart.machine_above(machine) == null:
			ids.append(machine.get_instance_id())
	if ids == _listed:
		return
	_listed = ids
	var paths := PackedStringArray()
	for id: int in ids:
		paths.append(String(instance_from_id(id).get_path()).trim_prefix("/root/"))
	_send("agents", [ids, paths])


func _report(is_urgent: bool) -> void:
	if _watched == 0:
		return
	var machine := instance_from_id(_watched) as CustomStateMachine
	if machine == null or WitsChart.machine_above(machine):
		_send("gone", [_watched])
		_watched = 0
		set_process(false)
		return
	var now := Time.get_ticks_msec()
	var changes := machine.get_history().filter(_is_news)
	if changes.is_empty() and now < _next_report and not is_urgent:
		return
	_next_report = now + REPORT_MSEC
	if changes:
		_last_change = changes[-1].number
	if is_urgent or now >= _next_survey:
		_next_survey = now + SURVEY_MSEC
		_survey(machine)
	var report := {
		"active": machine.get_active_paths(),
		"seconds": machine.time_in_state,
		"values": _values_of(machine),
		"senses": _senses.describe(),
		"changes": changes,
	}
	_send("report", [_watched, report])


func _is_news(change: Dictionary) -> bool:
	return change.number > _last_change


func _survey(machine: CustomStateMachine) -> void:
	_senses.find(machine.agent if is_instance_valid(machine.agent) else machine)
	var chart := WitsChart.of(machine, false)
	if chart != _chart:
		_chart = chart
		_send("chart", [_watched, chart])


static func _values_of(machine: CustomStateMachine) -> Array:
	var rows := []
	var values: Dictionary = machine.db
	for key: Variant in values:
		if rows.size() == MOST_VALUES:
			rows.append(["…", "%d more" % (values.size() - MOST_VALUES)])
			break
		var title: String = key if key is String or key is StringName else WitsWords.of(key)
		rows.append([title.left(WitsWords.LONGEST), WitsWords.of(values[key])])
	return rows


static func _send(message: String, data: Array) -> void:
	EngineDebugger.send_message("%s:%s" % [CHANNEL, message], data)
