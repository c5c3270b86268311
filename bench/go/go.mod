module comparison

go 1.24.0

require (
	gonum.org/v1/gonum v0.17.0
	libtensor/tensor v0.0.0
)

replace libtensor/tensor => ../../bindings/go
