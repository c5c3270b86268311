module libtensor/tensor

go 1.24
