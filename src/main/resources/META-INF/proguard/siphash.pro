# Rules for programs that use dev.siphash. R8 reads them from the jar; give them to ProGuard with -include.

# A record is hashed by its fields if its equals and hashCode are final, as the Java compiler's are. ProGuard would
# mark hand-written ones final too, even when they are kept.
-optimizations !method/marking/final
-keepclassmembers,allowobfuscation class * extends java.lang.Record {
    !static <fields>;
    public boolean equals(java.lang.Object);
    public int hashCode();
}

# Stored streams name these classes and their fields.
-keepnames class dev.siphash.** implements java.io.Serializable
-keepclassmembers class dev.siphash.** implements java.io.Serializable {
    static final long serialVersionUID;
    !static !transient <fields>;
    private void writeObject(java.io.ObjectOutputStream);
    private void readObject(java.io.ObjectInputStream);
    private void readObjectNoData();
    java.lang.Object writeReplace();
    java.lang.Object readResolve();
}

# The library runs without these.
-dontwarn org.jspecify.annotations.**
-dontwarn jdk.incubator.vector.**

# ProGuard looks in vain for the signatures with which these call MethodHandle and VarHandle.
-dontwarn dev.siphash.internal.Bytes
-dontwarn dev.siphash.internal.funnel.RecordReader

# These are loaded by name.
-keep class dev.siphash.internal.vector.* {
    <init>();
}
