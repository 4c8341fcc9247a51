## The examples of a Markdown page.
##
## A `gdscript` block is a whole script. One that begins with `# name.gd` belongs to the last `text`
## block before it that draws a scene, as lines of `Name (Class, name.gd): property = value, ...`
## indented by two spaces. A value is an expression or a `$Path`. Setting `group` joins a group.

const NODE_LINE := "^( *)(\\w+) \\((\\w+)(?:, ([\\w.]+))?\\)(?:: (.*))?$"

## Each has `scene` (lines, or none) and `scripts` (source by name).
var examples: Array[Dictionary] = []
var problems: Array[String] = []

var _node_line := RegEx.create_from_string(NODE_LINE)


func _init(path: String):
	var text := FileAccess.get_file_as_string(path).replace("\r", "")
	var drawn := {}
	for block in RegEx.create_from_string("(?ms)^```(\\w*)\\n(.*?)^```").search_all(text):
		var body := block.get_string(2)
		var first := body.get_slice("\n", 0)
		var title := first.trim_prefix("# ")
		if block.get_string(1) == "text" and _node_line.search(first):
			drawn = {"scene": body.split("\n", false), "scripts": {}}
			examples.append(drawn)
		elif block.get_string(1) == "gdscript":
			if drawn and "\n".join(drawn.scene).contains(", %s)" % title):
				drawn.scripts[title] = body
			else:
				examples.append({"scene": [], "scripts": {title: body}})


func build_first() -> Object:
	return build(examples[0])


## The example's top object, not yet in the tree. Null if it has a problem.
func build(example: Dictionary) -> Object:
	if example.scene.is_empty():
		var script := _compile(example.scripts.values()[0])
		return script.new() if script else null
	var line_of_parents := []
	var settings := []
	for line in example.scene:
		var found := _node_line.search(line)
		if not found:
			problems.append("cannot read: " + line)
			continue
		var node: Node = ClassDB.instantiate(found.get_string(3))
		node.name = found.get_string(2)
		if found.get_string(4):
			node.set_script(_compile(_source(example, found.get_string(4))))
		line_of_parents.resize(found.get_string(1).length() >> 1)
		if line_of_parents:
			line_of_parents.back().add_child(node)
			node.owner = line_of_parents[0]
		line_of_parents.append(node)
		settings.append([node, found.get_string(5)])
	for pair in settings:
		_apply(pair[0], pair[1])
	return line_of_parents[0]


## A later scene of a page may reuse a script that an earlier one showed.
func _source(example: Dictionary, title: String) -> String:
	for other in [example] + examples:
		if title in other.scripts:
			return other.scripts[title]
	problems.append("no block shows " + title)
	return "extends Node"


func _compile(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	if script.reload() == OK:
		return script
	problems.append("does not compile: " + source.left(120))
	return null


func _apply(node: Node, settings: String):
	var setting := RegEx.create_from_string('([\\w:]+) = ((?:"[^"]*"|.)+?)(?=, [\\w:]+ = |$)')
	for found in setting.search_all(settings):
		var property := found.get_string(1)
		var text := found.get_string(2)
		var value = node.get_node(text.substr(1)) if text[0] == "$" else _evaluate(node, text)
		if property == "group":
			node.add_to_group(value)
		elif property.get_slice(":", 0) in node:
			node.set_indexed(property, value)
		else:
			problems.append("%s has no property %s" % [node.name, property])


func _evaluate(node: Node, text: String):
	var source := "extends %s\nstatic func value():\n\treturn %s" % [node.get_class(), text]
	var script := _compile(source)
	return script.value() if script else null
