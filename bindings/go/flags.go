package tensor

func flagIf(condition bool, flag int) int {
	if condition {
		return flag
	}
	return 0
}

func combined[Flag ~uint32](flags []Flag) (all int) {
	for _, flag := range flags {
		all |= int(flag)
	}
	return all
}
