package shop

class Cart(start: Int) {
    val limit: Int
    init {
        limit = start
    }
    val half: Int
        get() = limit / 2

    fun discount(total: Int): Int {
        if (total >= limit) return total - 10
        else if (total < 0) // unrun
            throw IllegalArgumentException() // unrun
        return total // unrun
    }
}

val twice: (Int) -> Int = { it * 2 }

fun distance(a: Int, b: Int) = a - b

fun label(words: List<String>): String = when (words.size) {
    0 -> "none" // unrun
    else -> words.first().let { if (it == "") 0 else it }.toString() // unrun
}

fun size(text: String?): Long {
    if (text == null)
        return 0 // unrun
    emptyList<Int>().forEach { println(it) } // unrun
    for (letter in text.drop(1))
        println(letter) // unrun
    text.let { if (it.isEmpty()) println() else if (it == "y") println() } // unrun
    val number: Int
    outer@ while (true) { break@outer }
    try {
        text.toInt()
    } catch (e: NumberFormatException) { // handler
    }
    runCatching { text.toInt() }.onFailure {
        it.message // handler
    }
    number = text.length + if (text == "x") 1 else 2 + text.length // unrun
    text.takeIf { it == "x" }?.let { return number.toLong() }
    return 0 // unrun
}

fun log(lines: MutableList<String>) {}

tailrec fun count(n: Int, sum: Int): Int = if (n == 0) sum else count(n - 1, sum + 1)

fun main() {
    val lines = mutableListOf<String>()
    log(lines)
    val line = Throwable().stackTrace[0].lineNumber
    val far: Int = distance(1, 3)
    println(listOf(twice(5), Cart(100).discount(100), Cart(12).half, far, label(listOf("x")), size("x"), lines, count(100000, 0), line))
}
