extends RefCounted
# Says what an agent's sensors sense, and what its mover does.

const WitsWords := preload("words.gd")

const MOST_PARTS := 32
const MOST_TARGETS := 8

var _parts: Array[int] = []
# By sensor: the last hit or noise, and when it came. The sensors only signal those.
var _news := {}


func find(agent: Node) -> void:
	_parts.clear()
	for node: Node in agent.find_children("*", "", true, false):
		var type := node.get_class()
		if (
			_parts.size() == MOST_PARTS
			or not (type.match("Wits*Sensor?D") or type.match("WitsMover?D"))
		):
			continue
		var id := node.get_instance_id()
		_parts.append(id)
		if id in _news:
			continue
		_news[id] = []
		if node.has_signal("hit_received"):
			node.connect("hit_received", _on_hit.bind(id))
		if node.has_signal("noise_heard"):
			node.connect("noise_heard", _on_noise.bind(id))


# Rows of a name and a text.
func describe() -> Array:
	var rows := []
	for id: int in _parts:
		var part := instance_from_id(id) as Node
		if part and part.is_inside_tree():
			var title := String(part.name)
			for line: String in _lines_of(part):
				rows.append([title, line])
				title = ""
	return rows


func _lines_of(part: Node) -> PackedStringArray:
	var type := part.get_class()
	if type.begins_with("WitsMover"):
		for constant: String in ClassDB.class_get_integer_constant_list(type, true):
			var number := ClassDB.class_get_integer_constant(type, constant)
			if constant.begins_with("STATUS_") and number == part.get_status():
				return [constant.trim_prefix("STATUS_").to_lower().replace("_", " ")]
		return []
	if not part.is_enabled():
		return ["off"]
	var news: Array = _news[part.get_instance_id()]
	if news:
		return ["%s, %.1f s ago" % [news[0], (Time.get_ticks_msec() - news[1]) / 1000.0]]
	if "target_group" in part and not part.get_tree().has_group(part.get(&"target_group")):
		return ['nobody is in group "%s"' % part.get(&"target_group")]
	var lines := _targets_of(part) if part.has_method("get_targets") else PackedStringArray()
	return lines if lines else PackedStringArray(["nothing"])


static func _targets_of(sensor: Node) -> PackedStringArray:
	var lines := PackedStringArray()
	var targets: Array = sensor.get_targets()
	for target: Node in targets.slice(0, MOST_TARGETS):
		var distance: float = (
			sensor.global_position.distance_to(target.global_position)
			if target.is_inside_tree()
			else NAN
		)
		lines.append("senses %s, %.1f away" % [target.name, distance])
	if targets.size() > MOST_TARGETS:
		lines.append("and %d more" % (targets.size() - MOST_TARGETS))
	if not sensor.has_method("get_awareness"):
		return lines
	for target: Node in sensor.get_glimpsed_targets().slice(0, MOST_TARGETS):
		if target not in targets:
			lines.append("glimpses %s, %d%%" % [target.name, sensor.get_awareness(target) * 100.0])
	for target: Node in sensor.get_remembered_targets().slice(0, MOST_TARGETS):
		if target not in targets:
			var since: float = sensor.get_time_since_seen(target)
			lines.append("remembers %s, %.1f s ago" % [target.name, since])
	return lines


func _on_hit(attacker: Variant, damage: float, _at: Variant, _way: Variant, id: int) -> void:
	var by := " by " + WitsWords.of(attacker) if is_instance_valid(attacker) else ""
	_news[id] = ["hit%s for %s" % [by, String.num(damage, 2)], Time.get_ticks_msec()]


func _on_noise(_at: Variant, _strength: float, source: Variant, tag: StringName, id: int) -> void:
	var from := " from " + WitsWords.of(source) if is_instance_valid(source) else ""
	_news[id] = ["heard %s%s" % [tag if tag else &"a noise", from], Time.get_ticks_msec()]
