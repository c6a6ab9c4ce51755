// A right solution that uses breadth-first search.
package main

import "fmt"

func main() {
	var ladders, snakes, from, to int
	fmt.Scan(&ladders, &snakes)
	end := map[int]int{}
	for k := 0; k < ladders+snakes; k++ {
		fmt.Scan(&from, &to)
		end[from] = to
	}
	rolls := map[int]int{1: 0}
	for queue := []int{1}; len(queue) > 0; queue = queue[1:] {
		for next := queue[0] + 1; next <= queue[0]+6 && next <= 100; next++ {
			stop := next
			if end[next] != 0 {
				stop = end[next]
			}
			if _, seen := rolls[stop]; !seen {
				rolls[stop] = rolls[queue[0]] + 1
				queue = append(queue, stop)
			}
		}
	}
	fmt.Println(rolls[100])
}
