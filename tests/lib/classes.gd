## The addon's classes, as the engine knows them.

const INTERNAL := ["WitsDriver", "WitsEditorPlugin", "WitsInputRelay", "WitsLastCall", "WitsWait"]


## Every native class, internal ones too.
static func all() -> Array:
	var ours := [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]
	return Array(ClassDB.get_class_list()).filter(
		func(title): return ClassDB.class_get_api_type(title) in ours
	)


## The classes that scripts can name.
static func public() -> Array:
	return all().filter(func(title): return title not in INTERNAL)


static func methods(title: String) -> Array:
	return ClassDB.class_get_method_list(title, true).filter(
		func(method): return not method.name.begins_with("_")
	)


static func properties(title: String) -> Array:
	var headings := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	return ClassDB.class_get_property_list(title, true).filter(
		func(property): return not property.usage & headings and not property.name.begins_with("_")
	)
