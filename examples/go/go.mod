module examples

go 1.24

require libtensor/tensor v0.0.0

replace libtensor/tensor => ../../bindings/go
