package data_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"sgdtui/data"
)

func ExampleLoad() {
	split, err := data.Load(context.Background(), data.Options{Source: "testdata/orchard.csv", Target: "fruit"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(split.Train.Rows(), "rows of", split.Train.Classes)
	fmt.Println(split.Report.FeatureNames)
	for _, notice := range split.Report.Notices {
		fmt.Println(notice)
	}
	// Output:
	// 10 rows of [apple pear]
	// [weight_g sugar soil=clay soil=loam soil=sand soil=(missing) watered]
	// fruit: read "Apple" as "apple"; Options.Categorical fruit keeps them apart
	// skipped 1 row with no label (first: orchard.csv, line 9)
	// left out id: row numbers; Options.Numeric id keeps it
	// left out picked: dates or times; Options.Categorical picked keeps it
	// weight_g: filled 1 missing cell with the training rows' median, 160.5
	// left out note: identifiers or free text; Options.Categorical note keeps it
}

func ExampleLoad_builtin() {
	options := data.Options{Source: "least-squares:features=5,condition=1000", Validation: 0.2, Seed: 5000}
	split, err := data.Load(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(split.Report.Task, split.Train.Rows(), split.Val.Rows(), split.Train.Features)
	// Output: regress 800 200 5
}

func ExampleEncoding_Read() {
	options := data.Options{Source: "testdata/orchard.csv", Scale: data.NoScaling}
	split, err := data.Load(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	const picked = "soil,watered,sugar,weight_g\nsand,true,10.5,\n"
	rows, notices, err := split.Encoding.Read(context.Background(), data.Options{Source: "-", Stdin: strings.NewReader(picked)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows.Row(0))
	fmt.Println(notices[0])
	// Output:
	// [160.5 10.5 0 0 1 0 1]
	// weight_g: filled 1 missing cell with the training rows' median, 160.5
}
