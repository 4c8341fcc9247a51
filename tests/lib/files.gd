@tool
## Finds files in the project.


## Every file below [param folder] whose name matches [param pattern], in a fixed order.
static func find(folder: String, pattern: String) -> Array[String]:
	var found: Array[String] = []
	for file: String in DirAccess.get_files_at(folder):
		if file.match(pattern):
			found.append(folder.path_join(file))
	for child: String in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			found.append_array(find(folder.path_join(child), pattern))
	return found


## The value of the user argument `--name=value`, or an empty text.
static func argument(name: String) -> String:
	for word: String in OS.get_cmdline_user_args():
		if word.begins_with("--%s=" % name):
			return word.split("=", true, 1)[1]
	return ""
