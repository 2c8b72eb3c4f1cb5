<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Builds the library and siphash-grpc in one command, with nothing installed. It is never published. -->
  <groupId>dev.siphash</groupId>
  <artifactId>siphash-reactor</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <modules>
    <module>../pom.xml</module>
    <module>pom.xml</module>
  </modules>
</project>
