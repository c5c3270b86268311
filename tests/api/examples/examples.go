// Each line of the input has a call's number and its files. Each line of the output has what it shows.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	. "libtensor/tensor"
)

var calls = []func(){
	// The calls go here.
}

var (
	saved = os.Getenv("SAVED")
	scope *Scope
	row   []string
	shown string
)

func file(i int) string { return row[i+1] }

func load(i int) *Tensor { return LoadNpy(scope, file(i)) }

func show(values ...any) {
	for _, value := range values {
		switch value := value.(type) {
		case nil:
		case string:
			data, err := os.ReadFile(value)
			show(err, os.Remove(value))
			shown += fmt.Sprintf("%x ", data)
		case *Tensor:
			show(value.SaveNpy(saved), saved)
		case *Sparse:
			show(value.Indices(), value.Values(), value.ToDense())
		case *Factor:
			show(value.Upper())
		case *Rng:
			show(value.Uniform(Float64, 0, 1, 2))
		default:
			panic(value)
		}
	}
}

func run(call func()) {
	scope, shown = NewScope(), ""
	defer scope.Close()
	defer func() {
		var status Status
		if failure := recover(); failure != nil {
			if err, _ := failure.(error); !errors.As(err, &status) {
				panic(failure)
			}
			shown = "refused " + status.Error()
		}
	}()
	call()
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		row = strings.Split(lines.Text(), "\t")
		number, err := strconv.Atoi(row[0])
		show(err)
		run(calls[number])
		fmt.Println(shown)
	}
}
