-repackageclasses
-allowaccessmodification
-keep class Unnamed {
    public static void main(java.lang.String[]);
}
