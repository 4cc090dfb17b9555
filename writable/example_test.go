package writable_test

import (
	"fmt"
	"log"

	"github.com/miniq/miniq/writable"
)

func Example() {
	data, _ := new(writable.VInt(300)).AppendTo(nil)
	data, _ = new(writable.Text("男")).AppendTo(data)
	fmt.Printf("% x\n", data)

	var count writable.VInt
	var word writable.Text
	in := writable.NewInput(data)
	in.Writable(&count)
	in.Writable(&word)
	if err := in.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(&count, &word, word.HashCode())
	// Output:
	// 8e 01 2c 03 e7 94 b7
	// 300 男 2345
}

func ExampleStruct() {
	type Visit struct {
		Page  string `writable:"utf"`
		Count int32  `writable:"vint"`
	}
	visit := writable.Struct[Visit]{Value: Visit{Page: "/", Count: 7}}
	data, err := visit.AppendTo(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x goes to reducer %d\n", data, writable.HashPartition(&visit, 10))
	// Output: 00 01 2f 07 goes to reducer 5
}

func ExampleComparator() {
	compare, err := writable.Comparator("org.apache.hadoop.io.VIntWritable")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(compare(writable.AppendVLong(nil, -1), writable.AppendVLong(nil, 1)))
	// Output: -1
}
