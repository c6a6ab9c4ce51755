// A right solution. It searches one level of squares at a time.
fun main() {
    val rows = System.`in`.bufferedReader().readLines().drop(1)
    val end = rows.map { it.split(" ").map(String::toInt) }.associate { it[0] to it[1] }
    val levels = generateSequence(setOf(1)) { level ->
        level.flatMap { it + 1..minOf(100, it + 6) }.map { end[it] ?: it }.toSet()
    }
    println(levels.indexOfFirst { 100 in it })
}
