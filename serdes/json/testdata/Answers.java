import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.io.Text;

/**
 * Prints what a JSON SerDe makes of lines. A table is a line with # and its columns' types and
 * properties. Each case after it has the line, the row or "error", and the row as it is written.
 * usage: Answers CLASS
 */
public class Answers {
  static Class<?> serdeClass;
  static AbstractSerDe serde;

  public static void main(String[] args) throws Exception {
    serdeClass = Class.forName(args[0]);
    common();
    if (serdeClass == JsonSerDe.class) hive(); else openX();
  }

  static void common() throws Exception {
    String numbers = "0 -0 -0.0 1 2 -1.9 1.50 100.0 1e3 1E-7 0.000001 12.5e-1 300 70000 3000000000 99999999999999999999 1e400 0.1 true false null [] {}";
    String texts = "''|'7'|' 7 '|'+7'|'007'|'-1.9'|'1e3'|'1d'|'300'|'3000000000'|'3e10'|'99999999999999999999'|'abc'|'NaN'|'-Infinity'|'TRUE'|'False'|' false '|'YWJj'|'YQ=='|'YQ'";
    for (String type : "boolean tinyint int bigint float double decimal(7,1) string varchar(3) binary".split(" ")) {
      table(type);
      for (String value : (numbers.replace(' ', '|') + "|" + texts).split("\\|")) line("{'a':" + value + "}");
    }
    for (String type : new String[] {"date", "timestamp"}) {
      table(type);
      for (String value : new String[] {"2020-02-29", "2020-2-3", " 2020-02-03 ", "2020-02-30", "2020-02-03 04:05", "2020-02-03T04:05", "2020-02-03 04:05:06.7",
          "2020-02-03T04:05:06", "2020-02-03T04:05:06.789Z", "2020-02-03T04:05:06+08:00", "2020-02-03 04:05:06 UTC", "2020-02-03x", "", "20200203"}) {
        line("{'a':'" + value + "'}");
      }
      line("{'a':1600000000}");
    }
    table("char(3)");
    lines("{'a':'男'}", "{'a':'abcd'}", "{'a':[1]}");
    table("string");
    lines("{'a':'\\'\\\\\\/\\b\\f\\n\\r\\t\\u001f\\u00e9\\ud83d\\ude00😀'}", "{'a':'\\ud83dx\\ude00'}", "{'a':'\\x'}", "{'a':'\\u12'}", "{'a':'x",
        "{'a': { 'b' : [1.50, 1e2, -0, true, null, '\\u00e9\\/\\u000a'] } }");
    table("int,int");
    lines("", " ", "null", "[1,2]", "7", "{}", " { 'b' : 2 , 'a' : 1 } ", "\ufeff{'a':1}", "{'A':1,'B':2}", "{'a':1,'a':2}", "{'a':1,'A':2}", "{'a':1,'a':null}",
        "{'\\u0061':1}", "{'_col1':2}", "{'1':2}", "{'x':[{'a':[]}],'b':2}", "{'a':1},", "{'a':1}{'a':2}", "{'a':1,}", "{'a':1", "{a:1}", "{'a' 1}",
        "{'x':01}", "{'x':1.}", "{'x':.5}", "{'x':+1}", "{'x':1e}", "{'x':-}", "{'x':NaN}", "{'x':tru}", "{'x':truex}", "{'x':[1,]}", "{'x':[1}}", "{'x':1 2}");
    table("array<int>,map<int,string>,struct<x:int,Y:array<string>>");
    lines("{'a':[],'b':{},'c':{}}", "{'a':[1,null,'2'],'b':{'2':'x','1':null,'2':'y','01':'z','k':'w'},'c':{'y':[[1],null],'X':1,'z':0}}",
        "{'a':1}", "{'a':''}", "{'a':{}}", "{'b':[]}", "{'c':[1]}");
    table("map<string,int>,map<double,boolean>,map<date,binary>");
    lines("{'a':{'K':1,'k':2,'':3},'b':{'1e10':true},'c':{'2020-01-02':'YWJj'}}");
  }

  static void hive() throws Exception {
    table("int", "text.null.empty.line=true", "text.ignore.extra.fields=false");
    lines("", "{'a':1}", "{'a':1,'x':2}");
    table("string", "json.stringify.complex.fields=false");
    lines("{'a':1}", "{'a':[1]}");
    table("binary", "json.binary.format=rawstring");
    lines("{'a':'a b'}");
  }

  static void openX() throws Exception {
    table("tinyint,bigint");
    lines("{'a':'0x1F','b':0X1f}", "{'a':'0xFF'}", "{'b':010}", "{'b':9007199254740993}", "{'b':9007199254740993.5}", "{'a':3e10,'b':1e19}", "{'a':'0x-1'}");
    table("date");
    lines("{'a':18000}", "{'a':-1}", "{'a':'18000'}", "{'a':1.5}");
    table("timestamp");
    for (String value : "0 -1 99999999999 1600000000123 -160000000012 16000000001234 1600000000.5 1600000000.1239 -1.5 '1600000000' '2020-02-03T04:05:06-0630'".split(" ")) line("{'a':" + value + "}");
    table("timestamp", "timestamp.formats=dd/MM/yyyy HH:mm,yyyyMMddHHmmss");
    lines("{'a':'03/02/2020 04:05'}", "{'a':20200203040506}", "{'a':'2020-02-03 04:05:06'}");
    table("string,string");
    lines("{a:b c}", "{a:b,`b`:`it\\`s 'x'`}", "{'a':TRUE,'b':Null}", "{'a'='x';'b'=>'y'}", "{'a':'x' /* c */, 'b':'y'} // d", "{'a':'\\q\\a'}", "{'a':,'b':1}", "{'a':{'K':'</x>','k2':[1,'\\u00e9']}}",
        "['x']", "['x','y','z']", "['x',,'z']", "[]", "text", "{'a':'x'} text", "{'a':12:30}", "{'a':a/b}");
    table("array<string>,map<string,string>,struct<x:int,y:string>");
    lines("{'a':'x','b':'','c':''}", "{'b':' ','c':' '}", "{'a':' '}", "{'a':{'k':1}}", "{'a':[[1],{'k':null}],'b':{'k':[1]}}", "{'c':[]}", "{'c':[1,null]}", "{'c':[1,'y',3]}", "{'c':1}", "{'b':'x'}",
        "{'a':[1,]}", "{'a':[,1]}", "{'b':{'K':1,'k':2}}", "{'b':{'K':1}}", "{'a':[ { 'k' : [ 1, 'x y' ] } ]}", "{'c':{'x':1},'c':{'y':'z'}}");
    table("array<uniontype<int,boolean,array<int>,struct<x:int>>>,uniontype<double,string>");
    lines("{'a':[1,'2',true,1.5]}", "{'a':['x']}", "{'b':1}", "{'b':'x'}", "{'b':[1]}");
    table("int,int", "ignore.malformed.json=true");
    lines("{'a':1,'b'", "{'a':1,'b' 2}", "[1", "text", "{'a':'x','b':2}", "{'a':1,'a':2}");
    table("int,struct<b:int>,int", "mapping.a=Time.Stamp", "mapping.b=K", "mapping.C=x");
    lines("{'time.stamp':1,'k':{'K':2},'x':3,'c':4}", "{'a':1,'b':{'b':2}}");
    table("int,string", "mapping.b=a");
    lines("{'a':1,'b':2}");
    table("int,int,map<string,int>", "case.insensitive=false", "mapping.b=A");
    lines("{'A':2,'a':1,'c':{'K':1,'k':2}}", "{'b':1,'C':{}}");
    table("struct<x_y:int,x_y_z:int>,struct<p_q:int>", "dots.in.keys=true", "mapping.p_q=r.s");
    lines("{'a':{'x.y':1,'x.y_z':2}}", "{'a':{'X.Y':1}}", "{'a':{'x_y':1,'x.y':2}}", "{'a':{'x.y':2,'x_y':1}}", "{'a':{'x.y.z':1,'x_y.z':2}}", "{'b':{'r.s':1}}", "{'b':{'r_s':1}}", "{'b':{'p.q':1}}");
    table("struct<x_y:int>");
    lines("{'a':{'x.y':1}}");
    table("int,struct<x:int>,map<string,int>", "explicit.null=true");
    lines("{'b':{},'c':{'k':null}}");
  }

  static void table(String types, String... properties) throws Exception {
    Properties table = new Properties();
    int columns = org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils.getTypeInfosFromTypeString(types).size();
    table.setProperty("columns", "a,b,c".substring(0, 2 * columns - 1));
    table.setProperty("columns.types", types);
    for (String property : properties) table.setProperty(property.split("=")[0], property.split("=")[1]);
    StringJoiner header = new StringJoiner("\t").add("#");
    new TreeMap<>(table).forEach((key, value) -> header.add(key + "=" + value));
    System.out.println(header);
    serde = (AbstractSerDe) serdeClass.newInstance();
    serde.initialize(new Configuration(false), table, null);
  }

  static void lines(String... lines) { for (String line : lines) line(line); }

  static void line(String line) {
    line = line.replace('\'', '"').replace('`', '\'');
    StringJoiner answer = new StringJoiner("\t").add(line);
    try {
      Object row = serde.deserialize(new Text(line));
      ObjectInspector in = serde.getObjectInspector();
      if (row == null) row = Arrays.asList(new Object[3]);
      if (serdeClass != JsonSerDe.class && in.getTypeName().contains("timestamp")) { // only its Java objects have its own parser
        row = ObjectInspectorUtils.copyToStandardJavaObject(row, in);
        in = ObjectInspectorUtils.getStandardObjectInspector(in, ObjectInspectorUtils.ObjectInspectorCopyOption.JAVA);
      }
      answer.add(SerDeUtils.getJSONString(row, in));
      answer.add(serde.serialize(row, in).toString());
    } catch (Exception | Error e) {
      answer.add("error");
    }
    System.out.println(answer);
  }
}
