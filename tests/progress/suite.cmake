# A program of its own, because it replaces the clock.
tensor_add_suite(progress tensor_objects)
