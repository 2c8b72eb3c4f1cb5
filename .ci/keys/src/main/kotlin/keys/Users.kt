package keys

data class KotlinUser(val name: String, val roles: List<String>) {
    /** Outside the constructor, so `equals` leaves it out. */
    var visits = 0
}

@JvmRecord
data class KotlinRecordUser(val name: String, val roles: List<String>)
