// Package weights reads and writes a network's parameters as CSV, with the columns
// lane, seed, layer, unit, input and value. All count from 1, and input 0 is the bias.
package weights

import (
	"bufio"
	"io"
	"strconv"

	"sgdtui/network"
)

// Set is one run's parameters.
type Set struct {
	Lane   int
	Seed   int64
	Values []float64
}

// each visits every parameter's place, in the order of the file.
func each(layers []network.Layer, visit func(layer, unit, input, index int)) {
	for l, layer := range layers {
		for unit := 1; unit <= layer.Units; unit++ {
			for input := firstInput(layer); input <= layer.Inputs; input++ {
				visit(l+1, unit, input, layer.Index(unit, input))
			}
		}
	}
}

func firstInput(layer network.Layer) int {
	if layer.Biased {
		return 0
	}
	return 1
}

// Write writes the sets with a header. Every value reads back exactly. A revision of the rules of
// reading data, unless it is 0, goes in a last column.
func Write(w io.Writer, layers []network.Layer, sets []Set, revision int) error {
	header, ending := "lane,seed,layer,unit,input,value\n", "\n"
	if revision != 0 {
		header, ending = "lane,seed,layer,unit,input,value,revision\n", ","+strconv.Itoa(revision)+"\n"
	}
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(header) // Flush reports any error
	var line []byte
	for _, set := range sets {
		each(layers, func(layer, unit, input, index int) {
			line = line[:0]
			for _, number := range [...]int64{int64(set.Lane), set.Seed, int64(layer), int64(unit), int64(input)} {
				line = append(strconv.AppendInt(line, number, 10), ',')
			}
			line = append(strconv.AppendFloat(line, set.Values[index], 'g', -1, 64), ending...)
			_, _ = out.Write(line)
		})
	}
	return out.Flush()
}
