<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names ProGuard, so that shrink.sh can ask Maven for its class path. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.siphash.ci</groupId>
  <artifactId>shrink</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>com.guardsquare</groupId>
      <artifactId>proguard-base</artifactId>
      <version>7.7.0</version>
    </dependency>
  </dependencies>
</project>
