//! Attack turns, cover and smart objects.
