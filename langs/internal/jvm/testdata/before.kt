package shop

import kotlin.math.abs

class Cart(start: Int) {
    val limit: Int
    init {
        limit = start + 1 // one more
    }
    val half: Int
        get() = limit / 3

    fun discount(total: Int): Int {
        /* above the limit */
        if (total > limit)
            return total - 10
        val same = total
        -1
        return same
    }
}

val twice: (Int) -> Int = { it + 2 }

fun distance(a: Int, b: Int) = abs(a -
    b)

fun label(words: List<String>): String {
    val text = words
        .map { word ->
            val upper = word.uppercase() // shout
            "$upper  // ${upper.length}"
        }
        .joinToString(
            separator = " ",
        )
    when (text.length) {
        0 -> return "none"
        1 -> text.trim()
        else -> {}
    }
    try {
        text.toInt()
    }
    catch (e: Exception) {
        return text
    }
    return ""
}

fun size(text: String?): Long = 1

fun log(lines: MutableList<String>) {
    for (line in listOf("old"))
        lines += line
}

tailrec fun count(n: Int, sum: Int): Int = if (n == 0) sum + 1 else count(n - 1, sum + 1)
