<?xml version="1.0" encoding="UTF-8"?>
<!-- Fetches ANTLR for replace.sh: its jars, with what they need, and its source. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.siphash.ci</groupId>
  <artifactId>replace</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <antlr.version>4.13.2</antlr.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4</artifactId>
      <version>${antlr.version}</version>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4</artifactId>
      <version>${antlr.version}</version>
      <classifier>sources</classifier>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
      <version>${antlr.version}</version>
      <classifier>sources</classifier>
    </dependency>
  </dependencies>
</project>
