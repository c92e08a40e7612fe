"""Common first names, in lower case. A name that is missing here costs the player a question, and nothing more."""

_NAMES = """
    aaron abby abdul adam adrian ahmed aisha al alan albert alex alexander alexandra alice alicia ali alison amanda
    amelia amir amy ana anders andre andrea andreas andrew andy angela anita anke ann anna anne annie anthony anton
    antonio arjun arthur ashley barbara barry bea becky ben benjamin beth betty bill bo bob bobby brad brenda brian
    bruce bruno carl carla carlos carmen carol caroline catherine cathy charles charlie charlotte chen chloe chris
    christian christina christine christopher claire clara claudia colin craig cy dad dan dana daniel danny dave
    david debbie deborah dee dennis derek diana diane diego dmitry donna doug ed eddie edward elena eli elizabeth
    ella ellen ellie emily emma eric erik erin ethan eva eve fatima felix fernando fiona francesca frank fred
    gabriel gary gemma geoff george gina giulia graham greg hana hannah hans harry hassan heather helen henry hiro
    holly hugh hugo ian igor ingrid irene irina isabel ivan jack jackie jacob jake james jamie jan jane janet jason
    javier jay jean jeff jen jennifer jenny jeremy jerry jess jessica jill jim jimmy jo joan joanna joe john johnny
    jon jonathan jorge jose josé joseph josh juan judy julia julian julie justin karen karl kate katherine kathy
    katie keith kelly ken kevin kim kyle lars laura lauren lee leo lily linda lisa liz lucas lucy luis luke lynn
    maggie marc marco margaret maria marie mario mark marta martin mary matt matthew max maya meg megan mei melissa
    mia michael michelle miguel mike mohammed molly mom monica mum nadia nancy natalie natasha nathan neil nick
    nicole nina noah nora olga oliver olivia omar oscar owen pablo pam pat patricia patrick paul paula pedro pete
    peter phil philip pierre priya rachel rahul raj ray rebecca richard rick rob robert robin roger ron rosa rose
    ross roy ruth ryan sally sam samantha samuel sandra sara sarah sasha scott sean sergei sharon simon sofia sophie
    stefan steph stephanie stephen steve steven stuart sue susan sven tanya ted terry thomas tim tina toby todd tom
    tony tracy vera vicky victor victoria wei wendy william yuki zach zoe zoë
    александр александра алексей алена алина алиса алла анастасия анатолий андрей анна антон аня артем бо борис боря
    вадим валентина валерий ваня василий вася вера вика виктор виктория виталий витя влад владимир вова володя
    галина галя георгий глеб григорий гриша даниил дарья даша денис дима дмитрий евгений евгения егор екатерина
    елена елизавета женя зоя иван игорь илья ира ирина катя кирилл коля константин костя ксения лариса лена леонид
    леша лиза людмила макс максим мама марина мария маша михаил миша надежда надя настя наталия наталья наташа
    никита николай нина оксана олег ольга оля павел папа паша петр петя полина рома роман руслан саша света светлана
    семен сергей сережа соня софья стас степан таня татьяна тимур федор юлия юля юра юрий яна ярослав
"""
FIRST_NAMES = frozenset(_NAMES.split())
