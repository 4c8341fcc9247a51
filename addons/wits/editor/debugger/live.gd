@tool
extends VBoxContainer
# The Live page of the Brain panel: the brain of one agent in a running game, now or in the past.

signal close_requested

enum WitsItem { PAUSE_HERE, CLEAR_PAUSES, CHANGE_STATE, OPEN_SCRIPT }

const WitsAgentList := preload("agent_list.gd")
const WitsChartView := preload("../graph/chart_view.gd")
const WitsDetails := preload("details.gd")
const WitsFindings := preload("findings.gd")
const WitsGame := preload("game.gd")
const WitsStateScripts := preload("../state_scripts.gd")

const LIST_SECONDS := 1.0
const ANSWER_MSEC := 6000
const READABLE_ZOOM := 0.75
# The view lays itself out anew a moment after its size has changed.
const SETTLE_MSEC := 500

var game: WitsGame
var view := WitsChartView.new()
var details := WitsDetails.new()
var agent_list: WitsAgentList
var event_menu := PopupMenu.new()
var state_menu := PopupMenu.new()
var status := Label.new()
var buttons := {}

# While the past is shown: the moments as they were when the user stepped back, and the shown one.
var _past: Array[Dictionary] = []
var _past_index := -1
# Whether the view still has to be made readable, and whether it then follows what runs.
var _may_zoom := true
var _follows := false
var _settled_at := 0
var _menu_path := ""
var _answer := ""
var _is_refusal := false
var _answer_until := 0


func _init(session: EditorDebuggerSession) -> void:
	game = WitsGame.new(session)
	game.changed.connect(set_process.bind(true))
	game.agent_chosen.connect(_on_agent_chosen)
	game.paused.connect(_on_paused)
	game.answered.connect(_on_answered)
	agent_list = WitsAgentList.new(game)
	view.is_live = true
	view.resized.connect(_wait_for_layout)
	view.gui_input.connect(_on_view_input)
	view.state_clicked.connect(_select)
	view.background_clicked.connect(view.select.bind([]))
	view.state_activated.connect(_open_script)
	view.state_menu_requested.connect(_show_state_menu)
	details.reason_clicked.connect(_select)
	details.moment_clicked.connect(_go_to)
	details.value_entered.connect(_on_value_entered)
	details.tab_changed.connect(set_process.bind(true).unbind(1))
	event_menu.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	event_menu.index_pressed.connect(_on_event_chosen)
	state_menu.id_pressed.connect(_on_item_chosen)
	var timer := Timer.new()
	timer.wait_time = LIST_SECONDS
	timer.autostart = true
	timer.timeout.connect(_look_again)
	visibility_changed.connect(_look_again, CONNECT_DEFERRED)
	theme_changed.connect(set_process.bind(true))
	theme_changed.connect(details.narrow_tabs)
	var halves := HSplitContainer.new()
	halves.size_flags_vertical = Control.SIZE_EXPAND_FILL
	halves.add_child(view)
	halves.add_child(details)
	# The tools span the pages too, which leaves room for the status in a small window.
	view.get_menu_hbox().reparent(self, false)
	for part: Node in [halves, agent_list, event_menu, state_menu, timer]:
		add_child(part)
	_add_tools()


# However many reports come in a frame, it is drawn once.
func _process(_delta: float) -> void:
	set_process(false)
	if not is_visible_in_tree():
		return
	var report := _past[_past_index] if _is_past() else game.now
	var chart := game.get_drawn_chart()
	var findings := WitsFindings.new(chart, report, game.pause_points)
	var edge: String = ""
	if "change" in report:
		edge = WitsGame.call_edge_of(report.change).get("id", report.change.transition)
	view.empty_text = (
		"" if game.watched else "Choose an agent." if game.ids else "No agent has a brain."
	)
	view.show_chart(chart)
	view.light(findings.running.keys(), [edge])
	view.mark(findings.marks)
	_keep_readable(report.get("active", []))
	details.show_report(report, findings.rows, view.painter.look)
	details.show_history(_moments(), _past_index)
	details.set_editable(_can_order())
	_update_tools()
	_update_status()


func _add_tools() -> void:
	var tools := [
		["agent", "Choose the agent to watch.", _show_agents, "GuiOptionArrow"],
		["pause", "Pause the game.", game.send.bind("pause"), "Pause"],
		["continue", "Continue the game.", _resume.bind(false), "DebugContinue"],
		["next", "Run until this agent enters a state or a task.", _resume.bind(true), "DebugNext"],
		["back", "Show the change before this one.", _step.bind(1), "Back"],
		["forward", "Show the change after this one.", _step.bind(-1), "Forward"],
		["now", "Go back to the present.", _go_to.bind(-1), ""],
		["event", "Send an event to this agent.", _show_events, "Signals"],
		["close", "Close the view of the game that has ended.", close_requested.emit, "Close"],
	]
	var bar := view.get_menu_hbox()
	for tool: Array in tools:
		buttons[tool[0]] = view.add_tool("", tool[1], tool[2], tool[3])
		bar.move_child(buttons[tool[0]], buttons.size() - 1)
	buttons.agent.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	buttons.now.text = "Now"
	buttons.event.text = "Event"
	status.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	status.mouse_filter = Control.MOUSE_FILTER_PASS
	bar.add_child(status)
	bar.move_child(status, buttons.size() - 1)
	bar.move_child(buttons.close, -1)


# A brain that fits only as bare names would hide its reasons. So the view zooms in and follows what
# runs, until the user moves or fits it.
func _keep_readable(active: Array) -> void:
	if active.is_empty() or view.layout.find(active[0]) == null:
		return
	if _may_zoom and Time.get_ticks_msec() >= _settled_at:
		_may_zoom = false
		_follows = view.zoom < view.painter.OVERVIEW_ZOOM and not view.is_moved
		if _follows:
			view.zoom_by(READABLE_ZOOM / view.zoom, view.get_room().get_center())
	_follows = _follows and view.is_moved
	if _follows:
		view.reveal_rect(view.layout.find(active[0]).card)


func _wait_for_layout() -> void:
	_settled_at = Time.get_ticks_msec() + SETTLE_MSEC


func _update_tools() -> void:
	var title := game.watched_path.get_base_dir().get_file().left(20)
	buttons.agent.text = title if title else "Agent"
	buttons.agent.disabled = not game.is_running
	buttons.pause.visible = not game.is_paused()
	buttons.pause.disabled = not game.is_running
	buttons["continue"].visible = game.is_paused()
	buttons.next.disabled = not _can_order()
	buttons.back.disabled = _past_index + 1 >= _moments().size()
	buttons.forward.disabled = not _is_past()
	buttons.now.disabled = not _is_past()
	buttons.event.disabled = not _can_order() or game.events.is_empty()
	buttons.close.visible = not game.is_running


func _update_status() -> void:
	var tone := "wait"
	if Time.get_ticks_msec() < _answer_until:
		status.text = _answer
		tone = "bad" if _is_refusal else "wait"
	elif _is_past():
		var moment := _past[_past_index]
		var lack := (
			"" if "clock" in moment else " It was not watched yet, so only its path is known."
		)
		status.text = "The past, at %.1f s.%s" % [moment.change.time, lack]
	elif not game.is_running:
		status.text = "The game has ended."
	elif game.is_paused():
		status.text = "Paused at %s." % game.paused_at if game.paused_at else "Paused."
	elif game.watched == 0:
		status.text = "The agent was freed." if game.watched_path else ""
	elif game.now.get("is_asleep"):
		status.text = "The game has paused or disabled this agent."
	elif game.now.get("active"):
		status.text = ", ".join(game.now.active)
		if "/" not in status.text:
			status.text += " for %.1f s" % game.now.seconds
		tone = "plain"
	else:
		status.text = "The machine is not running." if game.now else ""
	status.tooltip_text = status.text
	status.add_theme_color_override("font_color", view.painter.look.tone(tone))


func _look_again() -> void:
	game.look_for_agents(is_visible_in_tree())
	set_process(true)


func _can_order() -> bool:
	return game.is_running and game.watched != 0


func _is_past() -> bool:
	return _past_index >= 0


func _moments() -> Array[Dictionary]:
	return _past if _is_past() else game.moments


# -1 is the present.
func _go_to(index: int) -> void:
	_past = _moments().duplicate()
	_past_index = mini(index, _past.size() - 1)
	_answer_until = 0
	set_process(true)


func _step(changes: int) -> void:
	# The latest change led to what runs now, so a first step to that would seem to do nothing.
	_go_to(_past_index + changes if _is_past() else 1)


func _resume(to_next: bool) -> void:
	_go_to(-1)
	game.resume(to_next)


# Gives an order, and shows the present, where it takes effect.
func _order(message: String, data: Array) -> void:
	_go_to(-1)
	game.send(message, data)


func _select(path: String) -> void:
	view.select([path] if path else [])


func _state_at(path: String) -> Dictionary:
	for state: Dictionary in game.chart.get("states", []):
		if state.path == path:
			return state
	return {}


func _open_script(path: String) -> void:
	var script: String = _state_at(path).get("script", "")
	if script and ResourceLoader.exists(script):
		WitsStateScripts.open(load(script))


func _show_agents() -> void:
	agent_list.open_under(buttons.agent)


func _show_events() -> void:
	event_menu.clear()
	for event: String in game.events:
		event_menu.add_item(event)
	var button: Button = buttons.event
	event_menu.popup(
		Rect2(button.get_screen_position() + Vector2(0.0, button.size.y), Vector2.ZERO)
	)


func _show_state_menu(path: String) -> void:
	_menu_path = path
	state_menu.clear()
	var state := _state_at(path)
	if state:
		state_menu.add_check_item("Pause Here", WitsItem.PAUSE_HERE)
		state_menu.set_item_checked(-1, path in game.pause_points)
		# A tree chooses for itself what runs below its root.
		if _can_order() and _state_at(path.get_base_dir()).get("is_machine", true):
			state_menu.add_item("Change to This State", WitsItem.CHANGE_STATE)
		if state.script:
			state_menu.add_item("Open Script", WitsItem.OPEN_SCRIPT)
	state_menu.add_item("Clear All Pauses", WitsItem.CLEAR_PAUSES)
	state_menu.set_item_disabled(-1, game.pause_points.is_empty())
	var corner := view.get_screen_position() + view.get_graph_transform() * view.pointer
	state_menu.popup(Rect2(corner, Vector2.ZERO))


func _on_item_chosen(item: int) -> void:
	match item:
		WitsItem.PAUSE_HERE:
			var others := game.pause_points.filter(
				func(it: String) -> bool: return it != _menu_path
			)
			game.set_pause_points(
				others if _menu_path in game.pause_points else others + [_menu_path]
			)
		WitsItem.CLEAR_PAUSES:
			game.set_pause_points([])
		WitsItem.CHANGE_STATE:
			_order("change", [_menu_path])
		WitsItem.OPEN_SCRIPT:
			_open_script(_menu_path)


func _on_event_chosen(index: int) -> void:
	_order("send", [event_menu.get_item_text(index)])


func _on_value_entered(title: String, text: String) -> void:
	_order("set", [title, text])


func _on_agent_chosen() -> void:
	_may_zoom = true
	view.select([])
	_wait_for_layout()
	_go_to(-1)


func _on_view_input(event: InputEvent) -> void:
	if event is InputEventMouseButton or event is InputEventGesture:
		_follows = false


func _on_paused() -> void:
	_go_to(-1)
	_select(game.paused_at)


func _on_answered(text: String, is_refusal: bool) -> void:
	_answer = text
	_is_refusal = is_refusal
	_answer_until = Time.get_ticks_msec() + ANSWER_MSEC
