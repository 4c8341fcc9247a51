extends Node
# The game's end of the debugger. The library adds it only to a game that an editor is debugging,
# and it does nothing until that editor asks. export_filter.gd lists the scripts that it needs.
#
# Asked: list; watch [id, or 0 for none]; poll; pause_at [paths]; pause; pause_at_next;
# set [name, text]; send [event]; change [path].
# Sent: hello; agents [ids, paths, origins]; chart [id, chart, events]; report [id, report];
# gone [id]; pausing [path]; answer [text, is_refusal].

const WitsChart := preload("../graph/chart.gd")
const WitsSenseReport := preload("senses.gd")
const WitsValues := preload("values.gd")
const WitsWords := preload("words.gd")

const CHANNEL := &"wits"
const REPORT_MSEC := 100
const SURVEY_MSEC := 1000
# How long a task that ends at once stays lit.
const FLASH_TICKS := 12

var _listed := PackedInt64Array([0])
var _watched := 0
var _chart := {}
var _senses: WitsSenseReport
var _last_change := 0
var _last_query := 0
var _has_news := false
# The physics tick of each entry since the last report, and of each that ended in its own tick.
var _entries := {}
var _flashes := {}
var _next_report := 0
var _next_survey := 0
var _pause_points := []
var _pauses_at_next := false
var _is_pausing := false


func _ready() -> void:
	# It comes right after the driver, and so sees each tick as that left it.
	process_priority = get_parent().process_priority
	process_physics_priority = get_parent().process_physics_priority
	_watch(0)
	EngineDebugger.register_message_capture(CHANNEL, _on_message)
	_send("hello", [])


func _exit_tree() -> void:
	EngineDebugger.unregister_message_capture(CHANNEL)


func _process(_delta: float) -> void:
	if _has_news or Time.get_ticks_msec() >= _next_report:
		_report()


func _physics_process(_delta: float) -> void:
	if _has_news:
		_report()


func _on_message(message: String, data: Array) -> bool:
	match message:
		"list":
			_list()
		"watch":
			_watch(data[0])
		"poll":
			_next_survey = 0
			_report()
		"pause_at":
			_pause_points = data[0]
		"pause":
			_pause("")
		"pause_at_next":
			_pauses_at_next = true
		"set", "send", "change":
			_obey(message, data)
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
	var origins := PackedStringArray()
	for id: int in ids:
		var machine: Node = instance_from_id(id)
		paths.append(String(machine.get_path()).trim_prefix("/root/"))
		origins.append(WitsWords.origin_of(machine))
	_send("agents", [ids, paths, origins])


func _watch(id: int) -> void:
	var old := _machine()
	if old:
		WitsDebugDraw._set_traced(old, false)
		old.state_entered.disconnect(_on_state_entered)
		old.state_exited.disconnect(_on_state_exited)
	_watched = id
	_chart = {}
	_senses = WitsSenseReport.new()
	_last_change = 0
	_last_query = 0
	_entries.clear()
	_flashes.clear()
	_next_survey = 0
	_pauses_at_next = false
	set_process(id != 0)
	set_physics_process(id != 0)
	var machine := _machine()
	if machine:
		WitsDebugDraw._set_traced(machine, true)
		machine.state_entered.connect(_on_state_entered)
		machine.state_exited.connect(_on_state_exited)
	_report()


func _machine() -> CustomStateMachine:
	return instance_from_id(_watched) as CustomStateMachine


func _on_state_entered(path: String) -> void:
	_has_news = true
	_entries[path] = Engine.get_physics_frames()
	if _pauses_at_next or path in _pause_points:
		_pause(path)


func _on_state_exited(path: String) -> void:
	_has_news = true
	if path in _entries:
		_flashes[path] = _entries[path]


# The engine stops once the tick is over. No script runs then, so the editor opens none, and the
# machine is free to take events.
func _pause(path: String) -> void:
	if _is_pausing:
		return
	_is_pausing = true
	_pauses_at_next = false
	_send.call_deferred("pausing", [path])
	EngineDebugger.call_deferred("script_debug", Engine.get_script_language(0), true, false)
	set_deferred("_is_pausing", false)


func _obey(order: String, data: Array) -> void:
	var machine := _machine()
	if machine == null:
		return
	var refusal := ""
	if order == "set":
		refusal = WitsValues.assign(machine, data[0], data[1])
	elif not machine.is_running():
		refusal = "The machine is not running."
	elif order == "send":
		var before := machine.get_history()
		machine.send_event(data[0])
		if is_instance_valid(machine) and machine.get_history() == before:
			_send("answer", ['"%s" was sent, and has changed no state yet.' % data[0], false])
	else:
		machine.change_state("/" + data[0])
	if refusal:
		_send("answer", [refusal, true])
	_report()


func _report() -> void:
	_has_news = false
	if _watched == 0:
		return
	var machine := _machine()
	if machine == null or WitsChart.machine_above(machine):
		_send("gone", [_watched])
		_watch(0)
		return
	var now := Time.get_ticks_msec()
	_next_report = now + REPORT_MSEC
	if now >= _next_survey:
		_next_survey = now + SURVEY_MSEC
		_survey(machine)
	var report: Dictionary = WitsDebugDraw._get_trace(machine, _last_query)
	report.active = Array(machine.get_active_paths())
	report.entered = _entries.keys()
	_entries.clear()
	report.flashes = _flashes.keys().filter(_is_flashing)
	report.seconds = machine.time_in_state
	report.is_asleep = not (machine.is_inside_tree() and machine.can_process())
	report.plans = _plans_of(machine, report.active)
	report["values"] = WitsValues.describe(machine)
	report.senses = _senses.describe()
	report.changes = machine.get_history().filter(_is_news)
	if report.changes:
		_last_change = report.changes[-1].number
	if "query" in report:
		_last_query = report.query.number
	_send("report", [_watched, report])


func _is_news(change: Dictionary) -> bool:
	return change.number > _last_change


func _is_flashing(path: String) -> bool:
	return Engine.get_physics_frames() - _flashes[path] <= FLASH_TICKS


func _survey(machine: CustomStateMachine) -> void:
	_senses.find(machine.agent if is_instance_valid(machine.agent) else machine)
	var chart := WitsChart.of(machine, false, false)
	if chart == _chart:
		return
	_chart = chart
	var events := {}
	for transition: Dictionary in machine.get_graph().transitions:
		if transition.event:
			events[transition.event] = true
	_send("chart", [_watched, chart, events.keys()])


# The paths of the steps that are left, by the path of each running planner.
static func _plans_of(machine: CustomStateMachine, active: Array) -> Dictionary:
	var plans := {}
	for path: String in active:
		while path:
			var planner := machine.get_node_or_null(path) as WitsPlanner
			if planner:
				plans[path] = []
				for step: Node in planner.get_plan():
					plans[path].append(path.path_join(step.name))
			path = path.get_base_dir()
	return plans


func _send(message: String, data: Array) -> void:
	EngineDebugger.send_message("%s:%s" % [CHANNEL, message], data)
